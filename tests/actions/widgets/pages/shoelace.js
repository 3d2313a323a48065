import "@shoelace-style/shoelace/dist/themes/light.css";
import "@shoelace-style/shoelace/dist/components/button/button.js";
import "@shoelace-style/shoelace/dist/components/checkbox/checkbox.js";
import "@shoelace-style/shoelace/dist/components/dialog/dialog.js";
import "@shoelace-style/shoelace/dist/components/input/input.js";
import "@shoelace-style/shoelace/dist/components/option/option.js";
import "@shoelace-style/shoelace/dist/components/select/select.js";

document.querySelector("#widget").innerHTML = `
  <sl-input id=guest label=Guest required></sl-input>
  <sl-select id=room label=Room>
    <sl-option value=single>Single</sl-option><sl-option value=double>Double</sl-option>
  </sl-select>
  <sl-checkbox id=breakfast>Breakfast</sl-checkbox>
  <sl-button onclick="check.show()">Book</sl-button>
  <sl-dialog id=check label="Are you sure?">
    It cannot be undone.
    <sl-button slot=footer onclick="window.booked = true; check.hide()">Confirm</sl-button>
  </sl-dialog>`;
