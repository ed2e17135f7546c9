from commit_guard.gate.installed import GATE, has

__all__ = ["GATE", "has"]
