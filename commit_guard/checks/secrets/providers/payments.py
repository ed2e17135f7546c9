"""Payments and banking."""

from commit_guard.checks.secrets.providers.rule import UUID, Rule, at_start

RULES = (
    # The second part is the secret one. The first ends alike in every key.
    Rule(
        "adyen-key",
        "Adyen",
        ("xiikxgbw==-",),
        r"AQE[A-Za-z0-9+/]{60,200}==-[A-Za-z0-9+/]{43}=",
        "Generate a new one in the Customer Area, under API credentials.",
    ),
    Rule(
        "asaas-key",
        "Asaas",
        ("aact_prod_", "aact_hmlg_"),
        r"aact_(?:prod|hmlg)_[\w+/=:-]{40,300}",
        "Delete it in Asaas, under Integrations.",
    ),
    Rule(
        "braintree-token",
        "Braintree",
        ("access_token$",),
        r"access_token\$(?:production|sandbox)\$[a-z0-9]{16}\$[a-z0-9]{32}",
        "Revoke it in the PayPal or Braintree dashboard.",
    ),
    Rule(
        "flutterwave-key",
        "Flutterwave",
        ("flwseck",),
        r"FLWSECK(?:_TEST)?-[0-9a-z]{32}(?:-[0-9a-z]{8,16})?-X",
        "Generate new keys in the Flutterwave dashboard.",
    ),
    Rule(
        "mercadopago-token",
        "Mercado Pago",
        ("app_usr-",),
        r"APP_USR-\d{6,20}-\d{6}-[0-9a-f]{32}-\d{6,12}",
        "Renew it in Mercado Pago, under Your integrations.",
    ),
    Rule(
        "mercury-token",
        "Mercury",
        ("mercury_production_",),
        r"mercury_production_[a-z]{2,8}_[A-Za-z0-9]{36,60}_yrucrem",
        "Revoke it in Mercury's settings, under API tokens.",
    ),
    Rule(
        "paddle-key",
        "Paddle",
        ("pdl_live_", "pdl_sdbx_", "pdl_ntfset_"),
        r"pdl_(?:(?:live|sdbx)_apikey|ntfset)_[A-Za-z0-9]{26}_[\w+/]{24,128}",
        "Revoke it in Paddle, under Developer tools.",
    ),
    Rule(
        "pagarme-key",
        "Pagar.me",
        ("ak_live_",),
        r"ak_live_[A-Za-z0-9]{30}",
        "Replace it in the Pagar.me dashboard.",
    ),
    Rule(
        "plaid-token",
        "Plaid",
        ("access-production-", "access-development-"),
        r"access-(?:production|development)-" + UUID,
        "Rotate it with Plaid's /item/access_token/invalidate.",
    ),
    Rule(
        "polar-token",
        "Polar",
        ("polar_oat_", "polar_pat_", "polar_at_", "polar_rt_", "polar_cs_"),
        r"polar_(?:[op]?at|rt|cs)_(?:[uo]_)?[A-Za-z0-9]{40,64}",
        "Revoke it in Polar's settings.",
    ),
    Rule(
        "ramp-secret",
        "Ramp",
        ("ramp_sec_",),
        r"ramp_sec_[A-Za-z0-9]{40,64}",
        "Rotate it in Ramp's settings, under Developer.",
    ),
    Rule(
        "square-token",
        "Square",
        ("sq0atp-", "sq0csp-", "sq0csb-", *at_start("eaa", after_comma=False)),
        r"sq0(?:atp|cs[pb])-[\w-]{22,60}|(?<![+/_-])EAAA[\w-]{60}(?![\w+/=-])",
        "Replace it in the Square Developer Console.",
        anchored=True,
    ),
    Rule(
        "stripe-key",
        "Stripe",
        ("k_live_", "k_test_", "k_prod_", "sk_org_"),
        r"(?:[sr]k_(?:live|test|prod)|sk_org(?:_live|_test)?)_[A-Za-z0-9]{20,250}",
        "Rotate it in the Stripe Dashboard. Clerk, Paystack and WorkOS keys look the same.",
    ),
    Rule(
        "stripe-webhook-secret",
        "Stripe",
        ("whsec_",),
        r"whsec_[A-Za-z0-9+/]{24,160}={0,2}",
        "Roll it in the webhook endpoint's settings.",
    ),
    Rule(
        "xendit-key",
        "Xendit",
        ("xnd_production_", "xnd_development_"),
        r"xnd_(?:production|development)_[A-Za-z0-9]{50,100}",
        "Delete it in the Xendit dashboard, under API keys.",
    ),
)
