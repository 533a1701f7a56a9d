SELECT id, name FROM smelt.metals
