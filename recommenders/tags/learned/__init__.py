"""The learned ranker: candidates, the evidence for each, and the networks that weigh it."""
