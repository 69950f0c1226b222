"""What results mean: charts, comparisons, tables and the paper. Nothing here writes."""
