from footwork.core.events import EVENT


def test_a_go_on_button_that_was_stored_without_its_flag_still_counts_and_typed_words_do_not():
    stored = {"type": "person_said", "text": "I have nothing to add."}
    assert EVENT.validate_python(stored | {"pressed": True}).nothing_to_add
    assert not EVENT.validate_python(stored).nothing_to_add
