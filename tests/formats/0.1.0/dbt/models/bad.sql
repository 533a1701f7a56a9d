SELECT nonsense
