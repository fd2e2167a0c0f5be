<all><item id="1" sign=" "/><item id="2"><sign>&#160;</sign></item><item id="3" sign="©"/></all>
