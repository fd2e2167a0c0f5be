<item><price>3</price></item>
