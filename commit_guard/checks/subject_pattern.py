from commit_guard.checks.messages import CHECK

__all__ = ["CHECK"]
