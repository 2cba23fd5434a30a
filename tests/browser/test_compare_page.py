def test_learners_are_edited_compared_and_downloaded(visit):
    viewer = visit("compare")
    before = viewer.picture()
    viewer.page.get_by_role("combobox", name="When to plan?").click()
    viewer.page.get_by_role("option", name="Prioritized sweeping").click()
    viewer.says("Prioritized sweeping", ".js-plotly-plot .legend")
    viewer.press("Add a learner")
    viewer.says("Q-learning", ".js-plotly-plot .legend")
    viewer.page.get_by_text("Total updates", exact=True).first.click()
    viewer.wait_for_link(x="updates")
    assert viewer.picture() != before
    assert len(viewer.download("Download CSV").splitlines()) == 1 + 4 * 50
