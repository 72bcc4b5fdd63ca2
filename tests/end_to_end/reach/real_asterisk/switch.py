"""A real Asterisk on loopback, with the shipped dialplan and one SIP trunk."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from sayso.running.sandbox import free_port
from tests.end_to_end.reach.asterisk_stand_in import DIALPLAN, KEY

MODULES = """
app_audiosocket app_dial bridge_simple chan_pjsip codec_alaw codec_g722 codec_resample codec_ulaw
func_callerid func_curl func_strings func_uri pbx_config res_audiosocket res_curl res_pjproject res_pjsip
res_pjsip_caller_id res_pjsip_endpoint_identifier_ip res_pjsip_pubsub
res_pjsip_refer res_pjsip_sdp_rtp res_pjsip_session
res_rtp_asterisk res_sorcery_astdb res_sorcery_config res_sorcery_memory res_timing_timerfd
"""
DIRECTORIES = """
[directories]
astetcdir = {folder}
astdbdir = {folder}
astkeydir = {folder}
astlogdir = {folder}
astrundir = {folder}
astspooldir = {folder}
astvarlibdir = {folder}
astmoddir = {modules}
astdatadir = {data}
"""
TRUNK = """
[udp]
type = transport
bind = 127.0.0.1:{port}
[trunk]
type = endpoint
context = incoming
allow = !all,ulaw,alaw,g722
direct_media = no
aors = trunk
[trunk]
type = aor
contact = sip:127.0.0.1:{carrier_port}
[trunk]
type = identify
endpoint = trunk
match = 127.0.0.1
[agent]
type = endpoint
context = office
allow = !all,ulaw
direct_media = no
aors = agent
[agent]
type = aor
contact = sip:127.0.0.1:{agent_port}
"""
OFFICE = "+12025550199"
# What an operator's file has already, with the one line that the recipe adds.
OWN_DIALPLAN = f"""
[globals]
TRUNK=other
[incoming]
exten => {OFFICE},1,Set(SAYSO_VERSTAT=TN-Validation-Passed)
 same => n,Dial(PJSIP/agent)
include => sayso
[office]
include => sayso-agents
"""


def find():
    unpacked = Path(sys.prefix, "asterisk/usr/bin")
    return shutil.which("asterisk", path=os.pathsep.join([os.environ["PATH"], str(unpacked)]))


@contextmanager
def asterisk(site, folder, carrier_port, agent_port):
    """Gives its SIP port. It sends calls for the trunk to `carrier_port`, and an agent's to `agent_port`."""
    program = find()
    prefix, port = Path(program).parents[1], free_port()
    modules = next(path for depth in ("lib*", "lib/*") for path in prefix.glob(f"{depth}/asterisk/modules"))
    data = next(path for path in (prefix / "share/asterisk", Path("/var/lib/asterisk")) if path.is_dir())
    filled_in = {
        "URL": site.exchange.url,
        "SOCKET": f"127.0.0.1:{site.environment['SAYSO_ASTERISK_PORT']}",
        "KEY": KEY,
        "TRUNK": "trunk",
    }
    files = {
        "asterisk": DIRECTORIES.format(folder=folder, modules=modules, data=data),
        "modules": "[modules]\n" + "".join(f"require = {name}.so\n" for name in MODULES.split()),
        "logger": "[logfiles]\nconsole = error,warning,notice,verbose\n",
        "pjsip": TRUNK.format(port=port, carrier_port=carrier_port, agent_port=agent_port),
        "extensions": OWN_DIALPLAN
        + re.sub(r"(?m)^SAYSO_(\w+)=.*", lambda line: f"SAYSO_{line[1]}={filled_in[line[1]]}", DIALPLAN),
    }
    for name, text in files.items():
        (folder / f"{name}.conf").write_text(text)

    log, command = folder / "console.log", [program, "-f", "-n", "-vvv", "-C", folder / "asterisk.conf"]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            while "Asterisk Ready" not in log.read_text():
                assert process.poll() is None, log.read_text()
                time.sleep(0.1)
            yield port
        finally:
            process.terminate()
