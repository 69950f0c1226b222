command: python3 $program/score.py $gold $run $output
items: lines
metrics:
  - name: f_measure
    label: F
    description: The harmonic mean of precision and recall.
    digits: 2
    perfect: 100
  - name: precision
    label: Precision
    description: The percentage of the run's morphemes that are right.
    digits: 2
    perfect: 100
  - name: recall
    label: Recall
    description: The percentage of the gold's morphemes that the run found.
    digits: 2
    perfect: 100
  - name: distance
    label: Distance
    description: The mean number of characters to change in a line to make it the gold's.
    higher_is_better: false
