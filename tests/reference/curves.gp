\\ The curves of docs/specifications/isopok.md in the plainest terms: points have both affine
\\ coordinates, and isogenies are Velu's. Nothing here is constant-time.

set_prime(a, b) =
{
  p = 2^a * 3^b - 1;
  exponent_of = [0, a, b];
  i = ffgen(Mod(1, p) * ('t^2 + 1), 't);
  bases = Map();
}

element(v) = v[1] + v[2] * i;
parts(z) = Vecrev(z.pol, 2);
curve(A) = ellinit([0, A, 0, 1, 0], i);
cubic(E, x) = x^3 + E.a2 * x^2 + E.a4 * x + E.a6;
point(E, x) = [x, sqrt(cubic(E, x))];

is_smooth(A) = A^2 != 4;

\\ The models of a curve are the roots of 256(A^2 - 3)^3 = j(A^2 - 4): a cubic
\\ in A^2, with one root known. One with no root in Fp^2 is no model.
is_canonical(A) =
{
  my(j = curve(A).j, squares = [A^2], root);
  my(rest = (256 * ('u - 3)^3 - j * ('u - 4)) \ ('u - A^2));
  if (issquare(poldisc(rest), &root),
    my([c2, c1] = Vec(rest)[1..2]);
    squares = concat(squares, [-c1 + root, -c1 - root] / (2 * c2)));
  foreach(squares, square,
    if (issquare(square, &root),
      foreach([root, -root], other,
        if (lex(parts(other), parts(A)) < 0, return(0)))));
  1;
}

\\ For a point of order exactly l^e, its multiple of order l. Otherwise [].
foot(E, P, l) =
{
  my(T = ellmul(E, P, l^(exponent_of[l] - 1)));
  if (T != [0] && ellmul(E, T, l) == [0], T, []);
}

\\ (P, Q) or (P, -Q), whichever makes x(P - Q) greater than x(P + Q).
orient(E, P, Q) =
{
  my(is_greater = lex(parts(ellsub(E, P, Q)[1]), parts(elladd(E, P, Q)[1])) > 0);
  [P, if (is_greater, Q, ellneg(E, Q))];
}

\\ E0's basis, by the rule of docs/specifications/formats.md.
start_point(E, l, is_q) =
{
  for (k = 0, 999,
    my(x = if (l == 2, k + i, k + 0 * i), P, T);
    if (!issquare(cubic(E, x)), next);
    if (l == 3 && kronecker(k^3 + 6 * k^2 + k, p) != (-1)^is_q, next);
    P = ellmul(E, point(E, x), (p + 1) / l^exponent_of[l] / if (l == 2, 1, 2));
    T = foot(E, P, l);
    if (#T && (l == 3 || (T[1] == 0) == is_q), return(P)));
  error("E0 has no basis");
}

start_basis(l) =
{
  my(E = curve(6));
  orient(E, start_point(E, l, 0), start_point(E, l, 1));
}

\\ The bases of docs/specifications/compression.md, or [] where a curve has none.
basis_for_2(E) =
{
  my(A = E.a2, m = (p + 1) / 2^exponent_of[2]);
  for (r = 1, min(512, p - 1),
    my(w = if (A == 0, i, r + i), x = if (A == 0, 1 + (r + i)^2, -A / (1 + w^2)));
    if (issquare(x) || issquare(x^2 + A * x + 1), next);
    my(S1 = point(E, x), S2 = [-x - A, w * S1[2]]);
    my(P = ellmul(E, S1, m), Q = ellmul(E, ellsub(E, S1, S2), m));
    my(T = foot(E, P, 2), U = foot(E, Q, 2));
    return(if (#T && #U && T[1] != 0 && U[1] == 0, [P, Q], [])));
  [];
}

basis_for_3(E) =
{
  my(A = E.a2, m = (p + 1) / 3^exponent_of[3], u = i, P = [], first);
  while (issquare(u), u++);
  for (r = 1, min(512, p - 1),
    my(x = if (A == 0, 1 + u * r^2, -A / (1 + u * r^2)));
    if (!issquare(cubic(E, x)), x = -x - A);
    if (!issquare(cubic(E, x)), next);
    my(R = ellmul(E, point(E, x), m), T = ellmul(E, R, 3^(exponent_of[3] - 1)));
    if (ellmul(E, T, 3) != [0], return([]));
    if (T == [0], next);
    if (!#P, P = R; first = T; next);
    if (T[1] != first[1], return(orient(E, P, R))));
  [];
}

\\ Remembered, since the right responses of a signature all use one basis.
torsion_basis(A, l) =
{
  my(key = [parts(A), l]);
  if (!mapisdefined(bases, key),
    mapput(bases, key, if (l == 2, basis_for_2(curve(A)), basis_for_3(curve(A)))));
  mapget(bases, key);
}

\\ With both bases, (p + 1)^2 divides the order, so the trace is -2p. The
\\ converse is that of docs/specifications/compression.md. ellissupersingular takes seconds.
is_supersingular(A) = #torsion_basis(A, 2) && #torsion_basis(A, 3);

generator(E, basis, l, index) =
{
  my([P, Q] = basis, s = index - l^exponent_of[l]);
  if (s < 0, elladd(E, P, ellmul(E, Q, index)), elladd(E, ellmul(E, P, l * s), Q));
}

\\ E/<T> for T of order 2 or 3, and the images of the points (Velu 1971).
velu(E, T, points) =
{
  my(slope = 3 * T[1]^2 + 2 * E.a2 * T[1] + E.a4);
  my(v = if (T[2] == 0, slope, 2 * slope), u = 4 * T[2]^2, w = u + T[1] * v);
  my(image(P) = my(d = 1 / (P[1] - T[1]));
    [P[1] + (v + u * d) * d, P[2] * (1 - (v + 2 * u * d) * d^2)]);
  [ellinit([0, E.a2, 0, E.a4 - 5 * v, E.a6 - 4 * E.a2 * v - 7 * w]),
   apply(image, points)];
}

\\ E/<K> for K of order l^e, and the images of the points, half a walk at a time.
walk(E, K, l, e, points) =
{
  if (e == 1,
    if (K == [0] || ellmul(E, K, l) != [0], error("a kernel of the wrong order"));
    return(velu(E, K, points)));
  my(half = e \ 2);
  my([F, images] = walk(E, ellmul(E, K, l^half), l, e - half, concat([K], points)));
  walk(F, images[1], l, half, images[^1]);
}

quotient_j(E, basis, l, index) =
{
  walk(E, generator(E, basis, l, index), l, exponent_of[l], [])[1].j;
}
