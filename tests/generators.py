def returned(generator):
    while True:
        try:
            next(generator)
        except StopIteration as end:
            return end.value
