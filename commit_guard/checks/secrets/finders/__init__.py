"""Finding secrets, and the candidates that may be one."""
