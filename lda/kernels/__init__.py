"""The compiled loops: free functions over typed arrays, which release the GIL."""
