"""Problems for DMOJ: an init.yml, with its tests beside it, in an archive, or left to a generator.

reader      the way in
settings    the keys, which a test inherits from its batch and from the top of the file
patterns    the tests that regular expressions find in the archive
suite       tests, batches and generators
checkers    checkers, interactors and signature graders
programs    loading the programs that init.yml names
stand_in/   what a problem's Python checker or interactor gets as the package `dmoj`
"""
