# The form tour, as Save as routine records it. It has its id already, since nothing may be written here.
version: 3
name: Book a walk
id: tour-book-a-walk
language: en-US
inputs:
- {name: Name, example: Footwork tour}
- name: Walk
  example: Waterfall Trail
  kind: choice
  options: [Lakeside Loop, Waterfall Trail, Sunrise Summit]
- {name: Date, example: '2027-01-09', kind: date, default: next saturday}
- {name: Number of people, example: '3', kind: number}
- {name: Add a packed lunch, example: 'yes', kind: tick}
outputs:
- {name: Booking reference, example: WALK-TXHMFD}
- {name: Starts at, example: '9:00'}
- {name: Total, example: $75}
steps:
- {do: open, value: 'http://practice-site.example/book'}
- {do: type, role: textbox, label: Name, value: '{{Name}}'}
- {do: choose, role: combobox, label: Walk, value: '{{Walk}}'}
- {do: type, role: textbox, label: Date, value: '{{Date}}'}
- {do: type, role: spinbutton, label: Number of people, value: '{{Number of people}}'}
- {do: tick, role: checkbox, label: Add a packed lunch, value: '{{Add a packed lunch}}'}
- {do: click, role: button, label: Book this walk, writes: true, leads_to: 'http://practice-site.example/book/{{*}}/', messages: nothing, form: gone, lists: Name, answer: redirect}
- {do: read, role: text, label: Booking reference, value: Booking reference}
- {do: read, role: text, label: Starts at, value: Starts at}
- {do: read, role: text, label: Total, value: Total}
