"""`grade`: builds each learner's files in a clean tree, and judges them from outside."""
