def test_a_batch_goes_through_its_phases_and_a_branch_is_laid_beside_the_real_world(visit):
    link = "imagination?task=river&steps=25&length=3&imagined=300&explore=0&members=2&hidden=4&by=phase&at=69.0"
    viewer = visit(link, width=1280, height=720)
    viewer.says("Batch 8 of 8: 333 rollouts of 3 steps")
    viewer.says("999", ".working")
    imagined = viewer.picture()
    viewer.press("Step forward")
    viewer.says("Critic: V is moved")
    viewer.says("Critic", ".algorithm [aria-current=step]")
    viewer.press("Step back")
    viewer.press("Compare with the real world")
    viewer.says("what the real world would have done")
    viewer.wait_for_link(truth="1")
    assert viewer.picture() != imagined
    viewer.slider("Rollout length").fill("0")
    viewer.says("the bold one's 1 step.", ".working")
    assert viewer.overlaps((1280, 720), (390, 800)) == {}
