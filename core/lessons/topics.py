"""What each lesson says on any data: its stages, pseudocode and introduction."""

from .steps import Topic

PRIMFC = Topic(
    "primfc",
    "PRI-MFC",
    ("Centres", "Covers", "Grades", "Overlaps", "Fusion", "Outliers"),
    (
        "for each row, in order:",
        "    beyond eps of all centres? a new centre",
        "cover ← the points within eps × fog",
        "each point goes with its largest grade",
        "link two covers if shared / either > jac",
        "fuse linked covers, largest overlap first",
        "groups of under 3 points are outliers",
    ),
    "PRI-MFC spreads centres over the points, gives each a round cover, and fuses the covers that share enough points. "
    "Chains of small covers can follow any shape, and nobody has to say how many clusters there are.",
    (
        ("The cover of centre c", r"C = \{\, x \mid d(x, c) < \mathrm{eps} \cdot \mathrm{fog} \,\}"),
        ("A point's grade in it", r"\mu(x, c) = 1 - \frac{d(x, c)}{\mathrm{eps} \cdot \mathrm{fog}}"),
        ("Two covers fuse if", r"J(A, B) = \frac{{\left|A \cap B\right|}}{{\left|A \cup B\right|}} > \mathrm{jac}"),
    ),
    "With n points and m centres, at most n × m distances; a spatial index saves most of them in few dimensions. "
    "A tiny eps, or many columns, makes nearly every point a centre.",
    (
        "The paper's text starts at a random row and its pseudocode at the first. We go in row order, and it matters.",
        "The paper prints the grade without the “1 −”, which would send a point to its farthest centre.",
        "We fuse transitively and count no overlap again, so fusion is a tree, and jac only cuts it.",
        "The paper gives no value for jac. The suggested settings are ours.",
    ),
    "An Improved Hierarchical Clustering Algorithm Based on the Idea of Population Reproduction and Fusion",
)
DBSC = Topic(
    "dbsc",
    "DBSC",
    ("Arrows", "Pairs", "Isolated", "Density", "Roots", "Next rounds", "Cut"),
    (
        "point each node at its nearest neighbour",
        "find each component's reciprocal pair x, y",
        "an isolated pair joins a nearby component",
        "cut-off ← the group's distance at alpha",
        "density ← the nodes within the cut-off",
        "root ← x if it is denser, else y",
        "repeat on the roots, until one is left",
        "cut the tree into k clusters",
    ),
    "DBSC links every point to its nearest neighbour, lets one dense point stand for each group so made, and starts "
    "again on those roots. No radius is shared by all points, so dense and sparse regions are treated alike.",
    (
        ("Of a group's M sorted distances, the cut-off is", r"d_c = d_{(\lceil \alpha M \rceil)}"),
        ("For a group of m nodes", r"M = \frac{m (m - 1)}{2}"),
        ("The density of node x in group G", r"\rho(x) = {\left|\{\, z \in G \mid d(x, z) < d_c \,\}\right|}"),
    ),
    "About n log n in few dimensions. Each round leaves roughly a fifth of its nodes, so the first round is most of "
    "it.",
    (
        "The paper does not say how it reaches k clusters. We order the merges inside a round by Ward's cost.",
        "We call the lower row of a pair x, and among equally near neighbours the lower row wins.",
        "All isolated pairs join at once, by the sizes before any joining.",
        "Copies of a row follow it, and count in no size or density.",
    ),
    "基于改进局部密度的可扩展层次聚类算法 (Scalable hierarchical clustering based on improved local density)",
)
AHCHF = Topic(
    "ahchf",
    "AHCHF",
    ("Padding", "Weights", "Distances", "Merges", "Cut"),
    (
        "pad each attribute's cells to one length",
        "a ← weights from low entropy",
        "b ← weights from large deviation",
        "w ← √(a × b), scaled to sum to 1",
        "distance ← the weighted mean gap",
        "repeat: merge the two closest centres",
        "    and build their new centre",
        "keep the last k clusters",
    ),
    "When raters disagree, a cell holds several values from 0 to 1. AHCHF pads the cells so that they can be compared, "
    "weighs the attributes from the data, and keeps merging the two clusters whose centres are closest.",
    (
        ("The combined weight of attribute j", r"w_j = \frac{\sqrt{a_j b_j}}{\sum_i \sqrt{a_i b_i}}"),
        (
            "The distance, on cells of L values",
            r"d(A, B) = \sum_j \frac{w_j}{L_j} \sum_k {\left|A_{jk} - B_{jk}\right|}",
        ),
        ("Each end of a centre of c members", r"z = 1 - \prod_i (1 - x_i)^{1/c}"),
    ),
    "About n² × D in practice, for n objects of D padded values. A centre never grows longer than its members.",
    (
        "Padding with the mean, the two kinds of weights and a binned centre are the paper's. Our copy has no "
        "formulas.",
        "The distance and the averaging operator are the usual ones for hesitant sets.",
        "The formulas for entropy and for combining the weights are our reconstruction.",
        "For a centre's inner values we take the median of the members' values of the same rank.",
    ),
    "Agglomerative hierarchical clustering algorithm based on hesitant fuzzy set",
)
KMEANS = Topic(
    "kmeans",
    "K-means",
    ("Start", "Assign", "Move", "Repeat", "Result"),
    (
        "place k means on rows",
        "repeat:",
        "    assign each point to its nearest mean",
        "    move each mean to its points' average",
        "until the means stay where they are",
    ),
    "K-means takes turns at two steps, and each lowers the sum of squared distances. So it always settles, but where "
    "depends on the start. Its borders are straight, and its clusters convex.",
    (
        ("It lowers the sum of squares", r"W = \sum_j \sum_{x \in C_j} d(x, m_j)^2"),
        ("Assign", r"j(x) = \underset{j}{\operatorname{argmin}} \; d(x, m_j)"),
        ("Move", r"m_j = \frac{1}{{\left|C_j\right|}} \sum_{x \in C_j} x"),
    ),
    "n × k distances in each round, and usually a few dozen rounds at most.",
    (
        "The rounds are scikit-learn's. It stops once the means barely move, and gives an empty cluster a far point.",
        "The other pages run the best of ten k-means++ starts. The unlucky start is the worst of ten random ones.",
    ),
)
DENDROGRAM = Topic(
    "dendrogram",
    "Reading a dendrogram",
    ("Tips", "Merges", "Cut"),
    (
        "each tip is a point, or a small group",
        "a bracket joins two groups, at their distance",
        "draw a level line across the tree",
        "each branch that it crosses is a cluster",
    ),
    "A dendrogram records every merge, so it holds a clustering for each k. Long branches mark groups that lie well "
    "apart, and are good places to cut. The order of the tips from left to right means nothing.",
    (
        ("After m merges of n tips", r"k = n - m"),
        ("Ward's distance between groups A and B", r"h = \sqrt{\frac{2 n_A n_B}{n_A + n_B}} \; d(\bar{a}, \bar{b})"),
    ),
    "A cut measures no distance again: it takes one pass over the points.",
    (
        "The tree is DBSC's. A merge is never drawn below an earlier one, so several can share a height.",
        "We cut by the order of the merges, so ties still give exactly k clusters.",
    ),
)
SILHOUETTE = Topic(
    "silhouette",
    "Reading a silhouette",
    ("A point", "Own cluster", "Next cluster", "Silhouette", "All points"),
    (
        "a ← the mean distance to its own cluster",
        "take the mean distance to each other cluster",
        "b ← the least of those",
        "s ← (b − a) / max(a, b)",
        "average s over all points",
    ),
    "A silhouette asks whether a point is nearer to its own cluster than to the next, from −1 to 1. It needs no true "
    "classes. It favours round clusters, so perfectly found rings score badly.",
    (
        ("Within its cluster A", r"a = \frac{1}{{\left|A\right|} - 1} \sum_{y \in A} d(x, y)"),
        ("To the next cluster", r"b = \min_{B \neq A} \frac{1}{|B|} \sum_{y \in B} d(x, y)"),
        ("The silhouette", r"s = \frac{b - a}{\max(a, b)}"),
    ),
    "n distances for one point and n² for all, so the mean of a large table is taken on a sample.",
    ("An outlier counts with the cluster nearest to it, so that no method gains by discarding hard points.",),
)
AGREEMENT = Topic(
    "agreement",
    "Purity, NMI and ARI",
    ("Table", "Purity", "NMI", "ARI"),
    (
        "count the points by cluster and class",
        "purity ← the rows' largest counts / n",
        "take the entropies of clusters and classes",
        "NMI ← shared information / their mean",
        "count the pairs that share a cell",
        "work out how many would by chance",
        "ARI ← (found − chance) / (best − chance)",
    ),
    "Where true classes are known, one table holds all that these scores need: the points counted by cluster and by "
    "class. Higher is better for each, and 1 is perfect. Only ARI is corrected for chance.",
    (
        ("Purity, from the counts", r"\mathrm{ACC} = \frac{1}{n} \sum_i \max_j n_{ij}"),
        ("For clusters U and classes V", r"\mathrm{NMI} = \frac{H(U) + H(V) - H(U, V)}{(H(U) + H(V)) / 2}"),
        ("On pairs of points", r"\mathrm{ARI} = \frac{\text{found} - \text{chance}}{\text{best} - \text{chance}}"),
    ),
    "One pass over the points.",
    (
        "The PRI-MFC paper calls purity ACC, and divides NMI by the geometric mean. We use the arithmetic mean.",
        "Outliers count as wrong for purity, and as one more cluster for NMI and ARI.",
    ),
)

TOPICS = {topic.key: topic for topic in (PRIMFC, DBSC, AHCHF, KMEANS, DENDROGRAM, SILHOUETTE, AGREEMENT)}
