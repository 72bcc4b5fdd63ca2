"""Prompt packs: the languages that calls can be held in."""

from django import forms
from django.contrib import admin
from django.http import HttpResponse

from desk.accounts.access import StaffRequest
from desk.accounts.roles import Can
from desk.site import site
from desk.templatetags.desk import moment, titled
from desk.ui.model_admin import FORM, OwnedAdmin, page
from desk.ui.responses import ask, bind, confirm, done, refusals_shown_on
from telephony import prompts
from telephony.models import PromptPack


class PackForm(forms.Form):
    language = forms.CharField(max_length=20, help_text="A tag such as ar or pt-BR, as your signers have it.")
    file = forms.FileField(
        label="Recordings",
        help_text="A ZIP of prompts/NAME.wav and vocabulary/VOICE/WORD.wav: five words or more, each in two "
        "voices or more. Any audio format will do, and the words' names are your own. Put the translated "
        "script.txt in it too, and calls in the browser are captioned in the language.",
    )
    english_prompts = forms.BooleanField(
        label="Play in English any prompt that is missing",
        required=False,
        help_text="Only for a trial: a signer cannot consent to a notice that they do not understand.",
    )


@admin.register(PromptPack, site=site)
class LanguageAdmin(OwnedAdmin):
    slug, title, needs = "languages", "Languages", Can.MANAGE
    introduction = (
        "A signer needs a pack of recordings for their language, unless Sayso speaks it, as it does English "
        "and Spanish. A pack for one of those takes the place of Sayso's own prompts."
    )
    when_empty = "No packs so far. A language needs nothing but recordings."
    tools = (("Script to record", "languages_script"), ("Add a language", "languages_add"))
    list_display = (
        "language",
        "own_number",
        "words",
        "voices",
        "untranslated",
        "uncaptioned",
        "added",
        "change",
    )
    list_display_links = ("change",)
    ordering = ("language",)

    def url_of(self, row: PromptPack) -> str:
        return self.url("remove", row)

    def own_number(self, pack: PromptPack) -> str:
        return pack.number or "None: the main number"

    @admin.display(description="Prompts in English")
    def untranslated(self, pack: PromptPack) -> int:
        return pack.prompts_in_english

    @admin.display(description="Captions in English")
    def uncaptioned(self, pack: PromptPack) -> int:
        return pack.captions_in_english

    def change(self, pack: PromptPack) -> str:
        return f"Remove {pack}"

    def added(self, pack: PromptPack) -> str:
        return titled(moment(pack.created_at), f"by {pack.added_by}")

    @page("script.txt", Can.MANAGE)
    def script(self, request: StaffRequest) -> HttpResponse:
        return HttpResponse(prompts.script(), content_type="text/plain; charset=utf-8")

    @page("add/", Can.MANAGE, FORM)
    def add(self, request: StaffRequest) -> HttpResponse:
        from telephony.packs import folders, library  # they load the speech models

        if (form := bind(PackForm, request)).is_valid():
            with refusals_shown_on(form):
                try:
                    pack = library.add(
                        request.member.organisation,
                        form.cleaned_data["language"],
                        folders.in_zip(form.cleaned_data["file"]),
                        english_prompts=form.cleaned_data["english_prompts"],
                        by=request.by,
                    )
                    return done(
                        request, f"Added {pack}: {pack.words} words in {pack.voices} voices.", self.url()
                    )
                except folders.PackError as error:
                    form.add_error("file", forms.ValidationError(list(error.problems)))
        text = "Sayso learns the words, and names any that is missing, clipped or too like another."
        return ask(request, form, "Add a language", submit="Check and add", text=text, back=self.url())

    @page("<uuid:row>/", Can.MANAGE, FORM)
    def remove(self, request: StaffRequest, pack: PromptPack) -> HttpResponse:
        from telephony.packs import library

        if request.method == "POST":
            library.remove(pack, by=request.by)
            return done(request, f"Removed {pack}.", self.url())
        text = (
            "Unless Sayso speaks it, nothing more can be sent in it. To change the recordings, add it again."
        )
        return confirm(request, f"Remove the language “{pack}”", submit="Remove", text=text, back=self.url())
