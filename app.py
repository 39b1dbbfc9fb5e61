"""The PolScale dashboard. Start it with `polscale`, or with `streamlit run app.py`."""

from pages.widgets.router import route

route()
