from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect

from compliance.engine.statement import StatementError
from desk.accounts.access import StaffRequest
from desk.accounts.roles import Can
from desk.sending.forms import FromTemplateForm, PageForm, SheetForm, TemplateForm
from desk.sending.layout import page_of, refusals_shown_on_layout
from desk.sending.script_editor import typed_script
from desk.sending.signers import sending_page
from desk.sending.spoken import Spoken, preview, sound_of
from desk.site import site
from desk.templatetags.desk import moment, titled
from desk.ui.model_admin import BUTTON, FORM, OwnedAdmin, page
from desk.ui.responses import ask, bind, confirm, done, refusals_shown_on, show
from partners.api.files import download
from partners.bulk import batches
from partners.documents import drafts, templating, variables
from partners.models import Template
from signatures.filenames import download_name
from signatures.models import Document
from signatures.scripts import Script, text_of
from speech.hub import ModelError


@admin.register(Template, site=site)
class TemplateAdmin(OwnedAdmin):
    slug, title, needs = "templates", "Templates", Can.SEND
    when_empty = (
        "A template is a PDF, with a statement or a script, that you send again and again, or to many."
    )
    tools = [("Add a template", "templates_add")]
    list_display = ("template", "blanks", "added")
    search_fields = ("name", "title")
    search_help_text = "Name or title"

    def get_queryset(self, request: StaffRequest) -> QuerySet[Template]:
        return super().get_queryset(request).filter(is_test=False)

    @page("add/", Can.SEND, FORM)
    def add(self, request: StaffRequest) -> HttpResponse:
        form = bind(TemplateForm, request)
        if form.is_valid():
            with refusals_shown_on(form), refusals_shown_on_layout():
                pdf, layout = form.cleaned_data.pop("file"), form.cleaned_data.pop("layout")
                draft = drafts.read(drafts.TemplateDraft, **form.cleaned_data | form.wording() | layout)
                template = templating.create(request.member.organisation, draft, pdf, by=request.by)
                return done(request, "The template is added.", self.url_of(template))
        return show(
            request, "sending/add_template", "Add a template", form=form, submit="Add", back=self.url()
        )

    @page("spoken/", Can.SEND, BUTTON)
    def spoken(self, request: StaffRequest) -> HttpResponse:
        """The part of a form that follows its statement or script as it is typed."""
        try:
            script = typed_script(request.POST)
        except ValidationError as error:
            return show(request, "sending/spoken", "", spoken=Spoken(problem=error.messages[0]))
        return self._spoken(request, script)

    @page("<uuid:row>/spoken/", Can.SEND, BUTTON)
    def filled(self, request: StaffRequest, template: Template) -> HttpResponse:
        return self._spoken(request, template.steps, template=template)

    def _spoken(self, request: StaffRequest, script: Script, **context: Template) -> HttpResponse:
        fields = {name: f"variable_{name}" for name in variables.names_in(text_of(script))}
        fields[variables.SIGNERS_NAME] = "signers-0-name"
        values = {name: request.POST.get(field, "").strip() for name, field in fields.items()}
        spoken = script and preview(script, request.member.organisation, values)
        return show(request, "sending/spoken", "", spoken=spoken, **context)

    @page("listen/", Can.SEND, BUTTON)
    def listen(self, request: StaffRequest) -> HttpResponse:
        try:
            sound = sound_of(request.POST.get("text", ""), request.member.organisation)
        except (StatementError, ModelError) as error:
            return HttpResponse(str(error), "text/plain; charset=utf-8", status=422)
        return download(sound, "audio/wav", "step.wav")

    @page("pdf-page/", Can.SEND, BUTTON)
    def pdf_page(self, request: StaffRequest) -> HttpResponse:
        """A page of the PDF that a form is about to send, on which to place its signers."""
        form = bind(PageForm, request)
        if form.is_valid():
            with refusals_shown_on(form):
                return JsonResponse(page_of(form.cleaned_data["file"], form.cleaned_data["page"]))
        return JsonResponse({"problem": next(iter(form.errors.values()))[0]})

    @page("<uuid:row>/", Can.SEND)
    def show(self, request: StaffRequest, template: Template) -> HttpResponse:
        spoken = preview(template.steps, template.organisation, {})
        return show(request, "sending/template", template.name, template=template, spoken=spoken)

    @page("<uuid:row>/template.pdf", Can.SEND)
    def pdf(self, request: StaffRequest, template: Template) -> HttpResponse:
        pdf = templating.pdf_of(template, by=request.by)
        return download(pdf, "application/pdf", download_name(template.name, template.pk, "template.pdf"))

    @page("<uuid:row>/send/", Can.SEND, FORM)
    def send(self, request: StaffRequest, template: Template) -> HttpResponse:
        form = bind(FromTemplateForm, request, template=template)

        def send(signers: list[dict[str, str]]) -> Document:
            filled = drafts.read(
                drafts.FilledTemplate, signers=signers, variables=form.values(), **form.options()
            )
            return templating.send(template, filled, by=request.by)

        return sending_page(request, form, f"Send “{template}”", send, template=template)

    @page("<uuid:row>/bulk/", Can.SEND, FORM)
    def bulk(self, request: StaffRequest, template: Template) -> HttpResponse:
        form = bind(SheetForm, request)
        if form.is_valid():
            with refusals_shown_on(form):
                chosen = {name: form.cleaned_data[name] for name in ("encoding", "send_again")}
                options = drafts.read(drafts.Options, **form.options())
                batch = batches.preview(
                    template, form.cleaned_data["file"], options=options, by=request.by, **chosen
                )
                return redirect("admin:batches_show", batch.pk)
        columns = ", ".join(["id", "name (or first name and last name)", *template.variables])
        text = f"Columns needed: {columns}. Optional: email, phone, language. Nothing is sent yet."
        title = f"Send “{template}” to many"
        return ask(request, form, title, submit="Check the sheet", text=text, back=self.url_of(template))

    @page("<uuid:row>/delete/", Can.SEND, FORM)
    def delete(self, request: StaffRequest, template: Template) -> HttpResponse:
        if request.method == "POST":
            templating.delete(template, by=request.by)
            return done(request, "The template is deleted.", self.url())
        text = "Documents that were made from it are not affected."
        return confirm(
            request, f"Delete “{template}”", submit="Delete", text=text, back=self.url_of(template)
        )

    def template(self, template: Template) -> str:
        return titled(template.name, template.title)

    @admin.display(description="variables")
    def blanks(self, template: Template) -> str:
        return ", ".join(template.variables)

    def added(self, template: Template) -> str:
        return moment(template.created_at)
