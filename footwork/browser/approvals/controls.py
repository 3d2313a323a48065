"""What the page reports of the control that an action is aimed at. A page can lie in any of it."""

from pydantic import BaseModel


class FormField(BaseModel):
    """A field of the page, as it was before the action."""

    key: str = ""
    """The same when the page draws the field anew."""
    names: list[str] = []
    label: str = ""
    value: str = ""
    """As the form would send it."""
    shown: str = ""
    """As a person sees it: an option's words, a file's name, Yes or No."""
    options: dict[str, str] = {}
    """The wording for each value that the field is set to, or that the action may set it to."""
    secret: bool = False
    hidden: bool = False
    searches: bool = False
    toggles: bool = False
    """It is a tick box, a radio button or a switch."""
    row: str = ""
    """For one that toggles, the words of the record that it stands beside."""
    is_personal: bool = False
    """It takes prose, an email address or a phone number, as a search does not."""
    is_near: bool = False
    """It is in sight, in the control's own form, dialog or block."""
    in_other_form: bool = False


class HtmlForm(BaseModel):
    address: str = ""
    method: str = ""
    """Empty when the page gives neither a method nor an address, as when a script sends it."""
    has_button: bool = False
    is_submitted: bool = False
    """By this action."""
    is_valid: bool = True
    values: list[tuple[str, str]] = []


class Control(BaseModel):
    role: str = ""
    wording: str = ""
    """What pressing it says that it does. For Enter in a field, that is the wording of the form's button."""
    link: str = ""
    """The other page that it leads to."""
    field: FormField | None = None
    form: HtmlForm | None = None
    buttons: list[str] = []
    """For a field, the wording of the buttons in its block."""
    shows: bool = False
    """By its markup it only brings something into view: a tab, a column's heading, a menu that unfolds."""
    in_search: bool = False
    """It is a search's field, or the default button of a search's form."""
    in_menu: bool = False
    in_consent: bool = False
    fields: list[FormField] = []

    dialog: str = ""
    """The words of the dialog that it is in."""
    opened_by: str = ""
    """The wording of the control that opened that dialog."""
    row: str = ""
    selected: list[str] = []
    """The words of the rows that are marked, for a control that is in none."""
    headings: list[str] = []
    amounts: list[str] = []
    """The nearest lines that hold a sum of money."""
    page_text: str = ""

    links: list[tuple[str, str, bool]] = []
    """The wording and address of each link on the page that holds a committing word, and whether it is in a menu."""
