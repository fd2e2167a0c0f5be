<all><army><foot id="1"/><foot id="2" arm="guard"/><train id="3"/></army></all>
