from allauth.account import views as allauth
from django.urls import path, re_path
from django.views.i18n import set_language

from bakeoff.web.views import accounts, providers, site

urlpatterns = [
    path("language/", set_language, name="set_language"),
    path("accounts/signup/", allauth.signup, name="account_signup"),
    path("accounts/login/", allauth.login, name="account_login"),
    path("accounts/logout/", allauth.logout, name="account_logout"),
    path("accounts/resume/", site.resume, name="resume"),
    path("accounts/inactive/", allauth.account_inactive, name="account_inactive"),
    path("accounts/password/change/", allauth.password_change, name="account_change_password"),
    path("accounts/password/set/", accounts.set_password, name="account_set_password"),
    path("accounts/password/reset/", accounts.forgot_password, name="account_reset_password"),
    path(
        "accounts/password/reset/done/",
        allauth.password_reset_done,
        name="account_reset_password_done",
    ),
    path(
        "accounts/password/reset/key/done/",
        allauth.password_reset_from_key_done,
        name="account_reset_password_from_key_done",
    ),
    re_path(
        r"^accounts/password/reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
        allauth.password_reset_from_key,
        name="account_reset_password_from_key",
    ),
    path("accounts/finish/", providers.SignUp.as_view(), name="socialaccount_signup"),
    path("accounts/<slug:provider>/login/", providers.sign_in, name="provider-sign-in"),
    path("accounts/<slug:provider>/login/callback/", providers.callback, name="provider-callback"),
    path("account/connect/<slug:provider>/", providers.connect, name="connect-provider"),
    path("account/disconnect/<int:pk>/", providers.disconnect, name="disconnect-provider"),
    path("account/verify/", accounts.send_verification, name="send-verification"),
    path("account/verify/<str:key>/", accounts.verify_email, name="verify-email"),
    path("account/", accounts.account, name="account"),
    path("account/email/", accounts.change_email, name="change-email"),
    path("account/tokens/<int:pk>/revoke/", accounts.revoke_token, name="revoke-token"),
    path("account/delete/", accounts.delete, name="delete-account"),
    path("users/", accounts.users, name="users"),
    path("users/<int:pk>/", accounts.user, name="user"),
    path("users/<int:pk>/reset/", accounts.reset_link, name="reset-link"),
]
