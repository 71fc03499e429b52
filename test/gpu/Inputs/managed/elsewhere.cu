__managed__ long elsewhere = 7;
