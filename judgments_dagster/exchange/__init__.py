"""Files that go in and out: XML, datasets, graphs and tables."""
