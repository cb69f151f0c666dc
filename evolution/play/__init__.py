"""Playing games: batches into tasks, workers, and scores against an opposition."""
