"""Someone at a browser, who finds things by the words on the page."""

from playwright.sync_api import expect

from tests.world import PASSWORD


class Person:
    def __init__(self, context):
        self.page = context.new_page()
        self.page.set_default_timeout(60_000)
        self.main = self.page.get_by_role("main")

    def visit(self, path):
        return self.page.goto(path)

    def follow(self, *names):
        for name in names:
            self.page.get_by_role("link", name=name).first.click()

    def press(self, name):
        self.main.get_by_role("button", name=name).first.click()

    def field(self, label):
        return self.main.get_by_label(label).first

    def sees(self, text):
        expect(self.main).to_contain_text(text)

    def does_not_see(self, text):
        assert text not in self.page.content()

    def sign_up(self, name):
        self.visit("/")
        self.follow("Sign up")
        self.field("Username").fill(name)
        self.field("Email").fill(f"{name}@example.org")
        for box in self.main.get_by_label("Password").all():
            box.fill(PASSWORD)
        self.press("Sign up")
        self.sees("Successfully signed in")

    def sign_in(self, name, password):
        self.visit("/accounts/login/")
        self.field("Login").fill(name)
        self.field("Password").fill(password)
        self.press("Sign in")
        self.sees("Successfully signed in")

    def make_team(self, task, name):
        self.visit(f"/tasks/{task}/")
        self.follow("Make a team")
        self.field("Team name").fill(name)
        self.press("Create the team")

    def fill_upload(self, file, track, corpus):
        self.follow("Upload")
        self.field("Track").select_option(label=track)
        self.field("Corpus").select_option(label=corpus)
        self.field("File").set_input_files(file)
        if track == "Closed":
            self.field("I affirm").check()
        else:
            self.field("Resources used").fill("Its own dictionary and model")

    def upload(self, file, track, corpus):
        self.fill_upload(file, track, corpus)
        self.press("Upload")

    def rows(self):
        """The text of each row of the page's first table."""
        return self.main.locator("table").first.locator("tbody tr").all_inner_texts()
