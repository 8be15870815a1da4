"""Does one job through each of Fourline's interfaces.

`features` lists the jobs, and `ways` starts an interface on one. The Python, JavaScript and C packages are each used by
a small program, its `driver`. A driver takes the name of a feature and a seed, and reads its input a line at a time. It
prints an answer a line, in the form that the feature states. Its last line on standard error has the seconds that the
work took after loading, by the clock and then of the processor.
"""
