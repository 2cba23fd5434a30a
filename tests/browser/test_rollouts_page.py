def test_rollouts_are_fooled_where_search_is_not(visit):
    viewer = visit("rollouts?at=20")
    viewer.says("0.463", ".side")
    viewer.preset("Fooled")
    viewer.says("rollouts take centre, which draws with perfect play")
    viewer.says("which wins with perfect play")
