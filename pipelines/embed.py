"""Sends three photons through a unitary made in NumPy, and reads each mode's mean photon number back into NumPy."""

import gi
import numpy as np

gi.require_versions({"Gst": "1.0", "GstMc": "1.0"})
from gi.repository import Gst, GstMc  # noqa: E402

Gst.init([])
unitary, _ = np.linalg.qr(np.random.default_rng(0).normal(size=(8, 8, 2)) @ [1, 1j])
line = "appsrc name=in ! unitarysrc ! bmctefused p=3 ! histestimate ! appsink name=out wait-on-eos=false"
pipeline = Gst.parse_launch(line)
pipeline.set_state(Gst.State.PLAYING)
GstMc.push_array(pipeline.get_by_name("in"), unitary.tobytes(), str(unitary.dtype), unitary.shape)
end = pipeline.get_bus().timed_pop_filtered(Gst.CLOCK_TIME_NONE, Gst.MessageType.EOS | Gst.MessageType.ERROR)
sample = pipeline.get_by_name("out").emit("try-pull-sample", 0)
pipeline.set_state(Gst.State.NULL)
if end.type == Gst.MessageType.ERROR:
    raise end.parse_error()[0]
for name in "value", "error":
    data, dtype, shape = GstMc.read_column(sample, name)
    print(name, *np.frombuffer(data.get_data(), dtype).reshape(shape))
