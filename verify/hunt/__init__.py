"""`verify hunt`: makes programs, has the compiler and the solver judge them, and keeps one finding for each cause."""
