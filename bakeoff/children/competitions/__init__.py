"""What a child finds out about the files of a Codabench or CodaLab bundle."""
