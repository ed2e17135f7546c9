from commit_guard.checks.messages import MessageForm


class Merged(MessageForm):
    def is_on(self) -> bool:
        return False


CHECK = Merged
