using System;
using System.Collections.Generic;
using System.Linq;

class Table : MyBot.Rules<int, int> {
    static readonly string[] lines = System.IO.File.ReadAllLines("tree.txt");
    static readonly int seats = Numbers(lines[0])[0], taskCount = Numbers(lines[0])[1];
    readonly double[][] parsed = new double[lines.Length][];

    static int[] Numbers(string line) { return Array.ConvertAll(line.Split(' '), int.Parse); }

    double[] Node(int index) {
        string line = lines[1 + taskCount + index];
        Converter<string, double> parse = word => double.Parse(word, System.Globalization.CultureInfo.InvariantCulture);
        return parsed[index] ?? (parsed[index] = Array.ConvertAll(line.Remove(line.LastIndexOf(' ')).Split(' '), parse));
    }

    public override int Turn(int state) { return (int)Node(state)[1]; }
    public override IList<int> Moves(int state) { return Enumerable.Range((int)Node(state)[0], (int)Node(state)[5]).ToList(); }
    public override int After(int state, int move) { return move; }
    public override int[] Cells(int state) { return Node(state).Skip(7 + seats).Select(cell => (int)cell).ToArray(); }
    public override double[] Scores(int state) { return Node(state).Skip(7).Take(seats).ToArray(); }
    public override double Odds(int state, int face) { return Node(face)[6]; }
    public override int Roller(int state) { return (int)Node(state)[2]; }
    public override string Name(int state, int move) { return lines[1 + taskCount + move].Split(' ').Last(); }
    public override int Played(int state, int ago) { return (int)Node(state)[3 + ago]; }

    static void Main() {
        var rules = new Table();
        foreach (int[] task in lines.Skip(1).Take(taskCount).Select(Numbers)) {
            if (task[0] == 0) Console.WriteLine(MyBot.SelfTest());
            if (task[0] == 1) Console.WriteLine(MyBot.TestRules(rules, task[1]));
            if (task[0] == 2) Console.WriteLine(MyBot.ChooseMove(rules, task[1], task[2] / 1000.0, task[3]));
            if (task[0] == 3) Console.WriteLine(MyBot.MoveAtDepth(rules, task[1], task[2]));
        }
    }
}
