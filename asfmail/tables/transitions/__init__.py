"""The table `transitions`. Code that reads it needs no knowledge of a particular tracker."""
