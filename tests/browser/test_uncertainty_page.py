def test_a_click_adds_a_point_and_another_removes_it(visit):
    viewer = visit("uncertainty")
    before, box = viewer.picture(), viewer.page.locator(".xy .nsewdrag").first.bounding_box()
    place = box["x"] + box["width"] / 2, box["y"] + box["height"] * 0.7
    viewer.page.mouse.click(*place)
    viewer.until(lambda: viewer.link()["add"] and viewer.picture() != before)
    x, y = map(float, viewer.link()["add"].split("~"))
    assert abs(x) < 0.02
    assert abs(y + 1) < 0.02
    viewer.page.mouse.click(*place)
    viewer.until(lambda: viewer.picture() == before)
    viewer.slider("Ensemble size").fill("2")
    viewer.until(lambda: viewer.picture() != before)


def test_a_tried_action_joins_the_data_and_ones_own_names_stay_text(visit):
    viewer = visit("uncertainty?tab=plan&model=process&attitude=optimistic")
    before = viewer.picture()
    viewer.press("Try that action")
    viewer.until(lambda: viewer.link()["tried"] and viewer.picture() != before)
    viewer.page.get_by_role("tab", name="Your own points").click()
    viewer.page.get_by_role("button", name="Paste or upload").click()
    rows = "\n".join(f"{x};{x * x},5" for x in range(30))
    for text, where, words in [
        (f"a;b\n{rows}\n7;oops", "[data-testid=stAlert]", "line 32, column 2 (b): oops"),
        (f"Title\n<a href=x>in</a>;out\n{rows}", ".js-plotly-plot", "<a href=x>in</a>"),
    ]:
        viewer.upload(text.encode(), "a.csv")
        viewer.says(words, where)
