"""Problems of Library Checker, as its repository keeps them."""
