"""Result records as a person or another program reads them. Text from programs and file names stays text."""
