columns: [{name: day, type: DATE}, {name: n, type: INTEGER}]
