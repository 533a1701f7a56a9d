"""Random templates. Expressions are mostly well typed, so that most of them render.

In a rule, <S> stands for a string, <I> an integer, <N> a number, <B> a truth value, <L> a list,
<W> a list of strings, <D> a dict, <A> anything, <T> some template, <V> a variable and <_> white
space. The first rules of each kind have no parts of their own.
"""

import re

LEAVES = {
    "S": ["''", "'a'", "'Ab c'", "' x,y ,Z '", "\"it's\"", "'é\\tü'", "'l1\\n\\nl2\\n'", "'12'",
          "'-3.5'", "'a-b_c d'", "'<a&b>'", "'ab' \"ab\"", "'\\\\d\\x41'", "s"],
    "I": ["0", "1", "2", "3", "-1", "-4", "10", "1_0", "0x1f", "i"],
    "N": ["0.5", "2.0", "-1.25", "1e-7", "1.5e17", "2.675", "1234567.891"],
    "B": ["true", "False"],
    "L": ["[]", "[3, 1, 2]", "[1, 1.0, 2,]", "[0, -7]"],
    "W": ["[]", "['b', 'A', 'a']", "['x', '']"],
    "D": ["{}", "{'a': 1, 'B': 0}", "{'k': 2, 'a': 3}"],
    "A": ["none", "nothing", "()", "(1,)", "<V>", "<V>"],
    "T": ["", "x", " y ", "\n", "  \n ", "\r\n", "{ } %", "{# c #}", " {#- c -#} ", "{{ <V> }}"],
    "V": ["u", "v", "w"],
    "_": ["", "", "-"],
}

RULES = {
    "S": """
        <A> ~ <A>; <S> + <S>; <S> * <I>; <S>[<I>:]; <S>[:<I>]; <S>[<I>:<I>:<I>]; <S>.lower();
        <S>.upper(); <S>.title(); <S>.capitalize(); <S>.swapcase(); <S>.strip(); <S>.lstrip(<S>);
        <S>.rstrip(<S>); <S>.replace(<S>, <S>); <S>.replace(<S>, <S>, <I>); <S>.join(<W>);
        <S>.center(<I>, '*'); <S>.ljust(<I>); <S>.rjust(<I>, 'é'); <S>.zfill(<I>);
        <S>.removeprefix(<S>); <S>.removesuffix(<S>); <A>|string; <A>|trim; <A>|lower; <A>|upper;
        <S>|title; <S>|capitalize; <S>|center(<I>); <A>|replace(<S>, <A>); <L>|join(<S>); <W>|join;
        <S>|indent(<I>); <S>|indent(<S>, <B>, blank=<B>); <S>|truncate(<I>, <B>, '.', 0);
        <S>|reverse; <S>|e ~ ''; <S>|urlencode; <D>|urlencode; <S>|striptags; <D>|tojson ~ '';
        [<S>, <N>, <B>, none]|tojson(indent=<I>|abs) ~ ''; <D>|xmlattr; <N>|filesizeformat;
        '%s and %r' % (<A>, <A>); '%5d|%-5d|%05d|%+x' % (<N>, <I>, <I>, <I>); '%(a)s' % <D>;
        '%.2f %8.3e %g %%' % (<N>, <N>, <N>); '%-4s|%.1s'|format(<A>, <S>);
        '{} {!r} {{}}'.format(<A>, <A>); '{1}{0[0]}{k}'.format(<L>, <A>, k=<A>);
        '{:>6}|{:*^7}|{:.1}'.format(<S>, <S>, <S>); '{:{}}'.format(<S>, <I>|abs + 1);
        '{:05d} {:,} {:+.2f} {:.0%} {:#b}'.format(<I>, <N>, <N>, <N>, <I>); <S> if <A> else <S>
    """,
    "I": """
        <I> + <I>; <I> - <I>; <I> * <I>; <I> // <I>; <I> % <I>; -<I>; <I>|abs; <A>|int; <N>|int;
        <S>|int(<I>, 16); <S>|length; <L>|count; <S>.find(<S>); <S>.rfind(<S>); <S>.index(<S>);
        <S>.count(<S>); <L>.count(<N>); <L>.index(<N>); <S>|wordcount; <D>.get(<S>, <I>);
        <I>|round(<I>); <B> + <B>; 1 + 2 * <I> - 3 % 2 ** 2
    """,
    "N": """
        <I>; <I>; <N> + <N>; <N> - <N>; <N> * <N>; <N> / <N>; <N> // <I>; <N> % <N>; <I>|abs ** 2;
        <S>|float; <N>|abs; <N>|round(<I>); <N>|round(1, 'ceil'); <N>|round(0, 'floor'); <L>|sum
    """,
    "B": """
        not <A>; <A> == <A>; <A> != <A>; <N> < <N> <= <N>; <S> > <S>; <L> >= <L>; <S> in <S>;
        <A> in <L>; <S> not in <D>; <A> is none; <A> is not defined; <A> is string; <A> is number;
        <A> is mapping; <A> is iterable; <A> is sequence; <A> is boolean; <A> is integer;
        <A> is float; <A> is true; <A> is false; <I> is odd; <I> is divisibleby 3; <S> is lower;
        <A> is in <L>; <N> is ge(<N>); <S>.startswith(<S>); <S>.endswith((<S>, <S>)); <S>.isupper();
        <S>.isdigit(); <S>.isalpha(); <S>.isalnum(); <S>.isspace(); <S>.isidentifier()
    """,
    "L": """
        [<N>, <N>]; <L> + <L>; <L> * <I>; <L>[<I>:<I>]; <L>[::-1]; <L>|sort(<B>); <L>|unique|list;
        <L>|reverse|list; <L>|select('gt', <I>)|list; <L>|reject|list; <L>|map('abs')|list;
        range(<I>, <I>)|list; range(<I>, <I>, <I>)|list; <D>.values()|list; <L>.copy();
        [<D>, <D>]|map(attribute='a', default=<I>)|list
    """,
    "W": """
        [<S>, <S>]; <S>.split(); <S>.split(<S>); <S>.split(none, <I>); <S>.rsplit(' ', <I>);
        <S>.splitlines(<B>); <S>|list; <W>|sort; <W>|sort(case_sensitive=<B>); <W>|unique|list;
        <W>|map('upper')|list; <W>|map('replace', <S>, <S>)|list; <W>|select|list; <D>|list;
        <S>.partition(<S>)|list; <S>.rpartition(<S>)|list; <D>.keys()|list
    """,
    "D": "{<S>: <I>, <S>: <I>}; dict(a=<I>, b=<I>); dict(<D>, **<D>); dict([(<S>, <I>)])",
    "A": """
        <S>; <S>; <I>; <N>; <B>; <L>; <W>; <D>; (<A>, <A>); [<A>]; <A> and <A>; <A> or <A>;
        <A> if <A>; <A>|default(<A>); <A>|d(<A>, true); <L>[<I>]; <S>[<I>]; <D>.a; <D>[<S>];
        <W>|first; <L>|last; <L>|min; <W>|max; <D>|dictsort; <D>|dictsort(<B>, 'value', <B>);
        <D>.items()|list; <D>|items|list; <L>|batch(2, <A>)|list; <L>|slice(2, <A>)|list;
        [<D>, <D>]|selectattr('a', 'defined')|sort(attribute='a'); [<D>]|rejectattr('a')|list;
        [<D>, <D>]|groupby('a', default=0)|map('list')|list; [[1, <A>]].0.1; <A> + <A>
    """,
    "T": """
        <T><T>; <T><T><T>; {{<_> <A> <_>}}; {{<_> <A> <_>}}; {% set <V> = <A> %}<T>;
        {%<_> if <A> <_>%}<T>{%<_> elif <A> %}<T>{% else <_>%}<T>{% endif <_>%};
        {% if <A> %}<T>{% endif %}; {% set <V>, z = <A>, <A> %}<T>;
        {%<_> set <V> <_>%}<T>{%<_> endset %}<T>; {% set <V> | upper %}<T>{% endset %}<T>;
        {%<_> for <V> in <L> <_>%}<T>{{ loop.index }}{{ loop.last }}{% else %}<T>{% endfor %};
        {% for <V> in <W> if <A> %}<T>{{ loop.revindex0, loop.cycle(1, 2) }}{% endfor %};
        {% for z, <V> in <D>.items() %}<T>{{ loop.previtem }}{{ loop.length }}{% endfor %};
        {% for u in <L> %}<T>{% if <A> %}{% break %}{% endif %}<T>{% else %}<T>{% endfor %};
        {% for u in <L> %}{% if <A> %}{% continue %}{% endif %}<T>{% endfor %};
        {% with <V> = <A> %}<T>{% endwith %}; {% filter trim|upper %}<T>{% endfilter %};
        {%<_> raw <_>%} {{ x }} {% if %} {%<_> endraw <_>%};
        {% macro m(u, v=<I>) <_>%}<T>{% endmacro %}{{ m(<A>) }}{{ m(v=<A>) }};
        {% macro m(u) %}{{ varargs, kwargs }}<T>{% endmacro %}{{ m(<A>, *<L>, z=<A>) }};
        {% macro c() %}[{{ caller(<A>) }}]{% endmacro %}{% call(<V>) c() %}<T>{% endcall %};
        {% set n = namespace(x=<I>) %}{% for u in <L> %}{% set n.x = n.x + u %}{% endfor %}{{n.x}};
        {% set l = <L> %}{% do l.append(<I>), l.insert(<I>, 9), l.extend(<L>) %}{{ l.pop(), l }};
        {% set d = <D> %}{% do d.update(<D>), d.setdefault(<S>, 1) %}{{ d.pop(<S>, 0), d }}
    """,
}
RULES = {kind: [rule.strip() for rule in re.split(r";\s", text)] for kind, text in RULES.items()}

# Jinja gives a variable that is read before its `set` special treatment; starting with all of them
# set keeps to what templates do in practice.
PRELUDE = "{% set s, i, u, v, w = 'S s', 5, 1, 'v', none %}"


def expand(kind, random, depth):
    is_leaf = kind not in RULES or depth == 0 or random.random() < 0.15
    rule = random.choice(LEAVES[kind] if is_leaf else RULES[kind])
    text = re.sub("<([SINBLWDATV_])>", lambda m: expand(m[1], random, max(depth - 1, 0)), rule)
    return text if kind in "TV_" else f"({text})"


def template(random):
    if random.random() < 0.6:
        return PRELUDE + "{{ %s }}" % expand(random.choice("SSINBLWA"), random, 2)
    return PRELUDE + expand("T", random, 3)
