"""Background work: the jobs, and the runner and the Celery worker that do them."""
