from django.http import HttpResponse
from django.shortcuts import redirect

from desk.gate import StaffRequest


def show(request: StaffRequest) -> HttpResponse:
    return redirect("admin:queue")
