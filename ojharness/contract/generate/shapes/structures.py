"""The columns of a list that its rules demand, made to follow their shapes."""

from collections.abc import Sequence

from ojharness.contract.generate.shapes.graphs import GRAPHS, graph, parents_in
from ojharness.contract.generate.shapes.landmarks import Landmarks
from ojharness.contract.generate.shapes.numbers import made_distinct
from ojharness.contract.generate.shapes.shaping import Shaping
from ojharness.contract.generate.shapes.subjects import graph_rule, parent_name
from ojharness.contract.generate.shapes.values import ValueShaper
from ojharness.contract.generate.shapes.words import numbered
from ojharness.contract.language.expressions import Env, evaluator
from ojharness.contract.language.rules.distinct import Distinct
from ojharness.contract.language.rules.graphs import Acyclic, Connected
from ojharness.contract.language.rules.permutation import Permutation
from ojharness.contract.language.rules.rule import Columns, ListPlan, Rule
from ojharness.contract.language.sampling.state import DeadEnd, DrawState
from ojharness.contract.language.tree import Array, Repeat

Reaches = dict[str, tuple[int, int]]


class Structures:
    """For one drawing of one list, of `count` rows."""

    def __init__(
        self, node: Array | Repeat, plan: ListPlan, shaping: Shaping, draw: DrawState, env: Env, count: int
    ) -> None:
        self._node, self._plan, self._shaping = node, plan, shaping
        self._draw, self._env, self._count = draw, env, count

    def graph(self, pair: list[str], reaches: Reaches) -> Columns:
        """Its edges or its parents, if the list is a graph. Later queries then know its landmarks."""
        node, shapes, rng = self._node, self._shaping.shapes, self._draw.rng
        rule, parent = graph_rule(node), parent_name(node)
        if rule or (pair and shapes.get(node.name, "random") in {*GRAPHS} - {"random"}):
            ends = rule.key_names if rule else pair
            base = rule.base if rule else min(reaches[end][0] for end in ends)
            spanning = next((one.nodes for one in node.rules if isinstance(one, Connected)), None)
            nodes = (
                evaluator(spanning)(self._env)
                if spanning
                else max(reaches[end][1] for end in ends) - base + 1
            )
            directed = any(isinstance(one, Acyclic) for one in node.rules)
            edges = graph(shapes[node.name], rng, nodes, self._count, directed=directed)
            tails, heads = [edge[0] for edge in edges], [edge[1] for edge in edges]
            self._shaping.landmarks = Landmarks(tails, heads)
            return {ends[0]: [base + tail for tail in tails], ends[1]: [base + head for head in heads]}
        if parent and shapes.get(parent) in GRAPHS:
            parents, base = parents_in(shapes[parent], rng, self._count + 1), reaches[parent][0]
            self._shaping.landmarks = Landmarks(parents, list(range(1, self._count + 1)))
            return {parent: [base + one for one in parents]}
        return {}

    def of_other_rules(
        self, shapers: Sequence[ValueShaper], built: Columns, steps: Columns, reaches: Reaches
    ) -> Columns:
        """The columns that the remaining rules fix. It may change `steps` instead."""
        more: Columns = {}
        by_name = {one.name: one for one in shapers}
        for rule in sorted(self._node.rules, key=lambda rule: (rule.BUILD_ORDER, len(rule.keys))):
            if not all(name in by_name and name not in built and name not in more for name in rule.key_names):
                continue
            if isinstance(rule, Permutation) and (wanted := steps.get(rule.key_names[0])):
                more |= self._ranks(rule, wanted)
            elif isinstance(rule, Distinct) and all(name in steps for name in rule.key_names):
                more |= self._distinct(rule, [by_name[name] for name in rule.key_names], steps, reaches)
            else:
                more |= rule.build(self._plan, self._draw, self._env, self._count)
        return more

    def _ranks(self, rule: Permutation, wanted: list[int]) -> Columns:
        base = rule.base if isinstance(rule.base, int) else evaluator(rule.base)(self._env)
        ranks = wanted.copy()
        for rank, at in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__), base):
            ranks[at] = rank
        return {rule.key_names[0]: ranks}

    def _distinct(self, rule: Rule, keys: list[ValueShaper], steps: Columns, reaches: Reaches) -> Columns:
        if lettered := next((one for one in keys if one.letters), None):
            words = lettered.values(steps[lettered.name], self._draw, self._env)
            if len(set(words)) < len(words):
                words = numbered(words, lettered.letters)
            if len(set(words)) < len(words):
                raise DeadEnd(f"the words of {lettered.name} are too short to differ")
            return {lettered.name: words}
        numbers = [one.name for one in keys if one.name in self._plan.free and not one.drawer.is_sparse]
        if numbers and len(set(zip(*(steps[name] for name in numbers), strict=True))) == self._count:
            return {}
        if roomy := next(
            (name for name in numbers if reaches[name][1] - reaches[name][0] >= self._count - 1), None
        ):
            steps[roomy] = made_distinct(steps[roomy], reaches[roomy][1])
            return {}
        return rule.build(self._plan, self._draw, self._env, self._count)
