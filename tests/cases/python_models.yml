- name: models that find models
  files:
    smelt.yml: |
      targets: {dev: {type: duckdb}}
      models: {app: {tags: [event]}}
    models/events/web.sql: "---\ntags: [event]\n---\nSELECT 'web' AS x"
    models/events/app.sql: SELECT 'app' AS x
    models/events/my-till.sql: SELECT 'till' AS x
    models/marts/helper.py: |
      def union(models):
          return " UNION ALL ".join(f"SELECT x FROM smelt.{m.name}" for m in models)
    models/marts/all.py: |
      from smelt import model
      from helper import union
      print("loading")

      @model
      def tagged(project):
          return union(project.find_models(tag="event"))

      @model
      def in_folder(project):
          return f"""
              ---
              materialization: table
              ---
              {union(project.find_models(directory="events"))}
          """
    models/other/helper.py: NAME = "python"
    models/other/more.py: |
      import smelt, helper

      @smelt.model()
      def generated():
          return f"---\ntags: [event]\n---\nSELECT '{helper.NAME}' AS x"
    models/last.sql: SELECT count(*) FROM smelt.marts.tagged
  steps:
    - run: build
      says: [table marts.in_folder, loading]
      rows:
        FROM marts_tagged ORDER BY 1: [[app], [python], [web]]
        FROM marts_in_folder ORDER BY 1: [[app], [till], [web]]
        FROM last: [[3]]
      absent: models/marts/__pycache__

- name: exceptions are shown at the user's line
  files:
    models/helper.py: "def fail():\n    return {}['key']\n"
    models/a.py: |
      from smelt import model
      import helper

      @model
      def raises(project):
          return helper.fail()

      @model
      def forgets(project):
          "SELECT 1"

      @model
      def refers(project):
          return "FROM smelt.nope"
    models/b.py: "from smelt import model\n\n@model\ndef torn(project):\n    return (\n"
    models/c.py: "import sys\nsys.exit('no')\n@model\ndef quits(project): pass\n"
    models/below.sql: FROM smelt.raises, smelt.torn, smelt.quits
  steps:
    - run: ls
      exit: 2
      says: ["models/helper.py:2:5", "KeyError: 'key'", "models/a.py:6:5", "models/a.py:9:5", returned NoneType,
             "models/a.py:13:5", smelt.nope, "models/b.py:5:", SyntaxError, "models/c.py:2:1", "SystemExit: no"]
      never: below.sql

- name: an engine's error shows the function and its SQL
  files:
    models/a.py: "from smelt import model\n@model\ndef bad(project):\n    return 'SELECT ' + 'nope'\n"
  steps:
    - {run: build, exit: 1, says: ["models/a.py:3:5", SELECT nope]}

- name: Python starts only for a model
  files:
    smelt.yml: "python: ./missing\ntargets: {dev: {type: duckdb}}"
    models/helper.py: "# no @model here\nraise SystemExit(1)\n"
    models/a.sql: SELECT 1
  steps:
    - run: build
    - write: {models/b.py: "from smelt import model\n@model\ndef b(project): return 'SELECT 1'\n"}
      run: build
      exit: 2
      says: [cannot start Python, ./missing, SMELT_PYTHON]
    - {run: build, env: {SMELT_PYTHON: python3}, rows: {FROM b: [[1]]}}
    - {run: build, env: {SMELT_PYTHON: "false"}, exit: 2, says: stopped before}

- name: the decorator may be imported under another name
  files:
    models/a.py: "from smelt import model as m\n\n@m\ndef first(project):\n    return 'SELECT 1 AS x'\n"
    models/b.py: "import smelt as s\n\n@s.model\ndef second(project):\n    return 'FROM smelt.first'\n"
  steps:
    - {run: run, rows: {FROM second: [[1]]}}
