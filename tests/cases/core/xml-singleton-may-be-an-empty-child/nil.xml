<rules><lives>5</lives><easy xsi:nil="true"/></rules>
