"""The vocabulary of AI tools. Add a new tool here."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Names of tools that are no person's name.
TOOLS = _set("""
    aider amazonq antigravity anthropic auggie augmentcode chatgpt charmcrush claudecode clawdbot
    codebuddy codebuff codegeex codeium coderabbit coderabbitai codestral codewhisperer codex
    codiumai commandcodebot copilot cursor cursoragent deepseek devstral forgecode gemini glm gpt
    gptme greptile grok iflow kdeps kilocode kimiflare kodelet llama lovable mentatbot minimax
    mixtral moltbot nanocoder nemotron ohmyopencode openai openclaw opencode opendevin opendevinbot
    openhands perplexity plandex qodo qoder qwen qwencoder ralphex replit roocode roomote rovo
    rovodev tabnine v0 windsurf zencoder
""")
# But a few people are: one of these alone, with an address of their own, is a person.
RARE_GIVEN_NAMES = _set("aider auggie gemini")
# Also people's names: they need a second sign, such as an address at the tool's own maker.
MAKERS = {
    "amp": ("ampcode.com", "sourcegraph.com"),
    "cascade": ("codeium.com", "windsurf.ai", "windsurf.com"),
    "claude": ("anthropic.com", "claude.ai", "claude.com"),
    "cline": ("cline.bot",),
    "cody": ("sourcegraph.com",),
    "crush": ("charm.land", "charm.sh"),
    "devin": ("cognition.ai", "devin.ai"),
    "droid": ("factory.ai",),
    "goose": ("aaif.org", "block.xyz", "goose-docs.ai"),
    "jules": ("google.com",),
    "junie": ("jetbrains.com",),
    "kimi": ("kimi.com", "moonshot.ai", "moonshot.cn"),
    "kiro": ("amazon.com", "kiro.dev"),
    "letta": ("letta.com",),
    "manus": ("manus.im",),
    "sisyphus": ("omo.ai", "sisyphuslabs.ai"),
    "trae": ("bytedance.com", "trae.ai"),
    "vibe": ("mistral.ai",),
}
# These are also the names of ordinary software, so "Built with Warp" says nothing.
NAMESAKES = frozenset(MAKERS) | _set("""
    augment bolt continue cortex ellipsis gemma haiku hermes kilo mistral opus q roo sonnet
    sourcery sweep warp zed
""")
# With a version, these name a model, whatever else the name holds.
MODEL_FAMILIES = _set("""
    chatgpt claude codestral codex deepseek devstral gemini gemma glm gpt grok haiku kimi llama
    minimax mistral mixtral opus qwen sonnet
""")
# After a namesake, these make it a product: "Claude Code", "Devin AI", "Mistral Vibe".
PRODUCT_WORDS = _set("""
    agent ai amazon assist assistant autofix bot charm cli code coding cognition factory
    github google haiku ide jetbrains labs llm model moonshot opus sonnet sourcegraph swe vibe
""")
# Words in a product's name that say neither that it is a tool's nor that it is a person's.
FILLER_WORDS = _set("""
    action alibaba app apps auto background by chat cloud coder composer connector context desktop
    dev developer engineer flash gh high instruct integration large lite max medium meta microsoft
    mini nano new powered pr preview pro review reviewer the thinking turbo ultra via web workspace
    xai
""")
GENERIC_AI_WORDS = _set("ai llm")
GENERIC_ROLES = _set("agent assistant bot coder coding model pair programmer")
# Whatever comes before them, these make a name an AI's: "Pat's AI Agent".
GENERIC_ENDINGS = (["ai", "agent"], ["ai", "assistant"], ["coding", "agent"])
# An AI company has ordinary bots too.
CHORES = _set("automation ci deploy release releases sync")

# All that these companies make is AI, so an address there that is no person's is a tool's.
AI_DOMAINS = _set("""
    aider.chat aider.dev all-hands.dev ampcode.com anomaly.co anthropic.com augmentcode.com
    claude.ai claude.com cline.bot codeium.com coderabbit.ai cognition.ai continue.dev cursor.com
    cursor.sh deepseek.com devin.ai factory.ai forgecode.dev getpochi.com happy.engineering kilo.ai
    kilocode.ai kimi.com kiro.dev letta.com lovable.dev minimax.io mistral.ai moonshot.ai
    moonshot.cn ona.com openai.com opencode.ai opendevin.ai opendevin.com openhands.ai paperclip.ing
    pi.dev qwen.ai roocode.com sketch.dev sourcery.ai tabnine.com trae.ai v0.dev windsurf.ai
    windsurf.com x.ai z.ai
""")
# These make other things too.
VENDOR_DOMAINS = AI_DOMAINS | _set("""
    alibabacloud.com amazon.com block.xyz bytedance.com charm.land charm.sh github.com google.com
    jetbrains.com meta.com microsoft.com replit.com sourcegraph.com warp.dev zed.dev
""")
IMPERSONAL_MAILBOXES = _set("agent ai assistant bot no-reply noreply yesreply")
SHARED_MAILBOXES = IMPERSONAL_MAILBOXES | _set("contact hello opensource support")
GITHUB_DOMAIN = "users.noreply.github.com"
# GitHub accounts that belong to a tool, though their names do not say so.
TOOL_ACCOUNTS = _set("""
    blink-so[bot] charliecreates[bot] claude codegen-sh[bot] kiro-agent open-swe open-swe[bot]
    qodo-merge-pro[bot] seer-by-sentry[bot] sisyphus-dev-ai tembo[bot]
""")
# The home pages of tools that have no domain of their own.
HOME_PAGES = ("github.com/code-yeongyu/oh-my-open", "claude.ai/code", "claude.com/claude-code")

SESSION_LINKS = (
    "ampcode.com/threads/",
    "app.all-hands.dev/conversations/",
    "app.devin.ai/sessions/",
    "app.factory.ai/sessions/",
    "app.warp.dev/conversation/",
    "chat.openai.com/share/",
    "chatgpt.com/c/",
    "chatgpt.com/codex/",
    "chatgpt.com/share/",
    "claude.ai/chat/",
    "claude.ai/code",
    "claude.ai/share/",
    "claude.com/claude-code",
    "cursor.com/agents",
    "cursor.com/background-agent",
    "jules.google.com/session/",
    "jules.google.com/task/",
    "opencode.ai/s/",
)
