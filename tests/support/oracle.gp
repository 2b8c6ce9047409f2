\\ The tests' oracle. It shares no formula with the library: points are affine
\\ with both coordinates, and isogenies are Velu's, on Weierstrass models.
\\ The caller sets p first.

i = ffgen(Mod(1, p) * ('t^2 + 1), 'i);
F(re, im) = re + im * i;
parts(x) = my(v = (x + 0 * i).pol); [polcoef(v, 0), polcoef(v, 1)];

\\ Each result is a line: its real and its imaginary part, in hex.
show(x) = my(v = parts(x)); printf("%x %x\n", v[1], v[2]);
showInteger(n) = printf("%x 0\n", n);

inverse(x) = if(x, 1 / x, 0);
curve(A) = ellinit([0, A, 0, 1, 0] * i^0);
point(E, x) = [x, ellordinate(E, x)[1]];

\\ P and Q with the given x(P), x(Q) and x(P - Q).
basis(E, xP, xQ, xD) =
{
  my(P = point(E, xP), Q = point(E, xQ));
  if(ellsub(E, P, Q)[1] != xD, Q = ellneg(E, Q));
  if(ellsub(E, P, Q)[1] != xD, error("the three points are on no one curve"));
  [P, Q];
}
combine(E, B, k) = elladd(E, B[1], ellmul(E, B[2], k));

\\ [E/<K>, the images of the points], for K of order l^e.
walk(E, K, l, e, points = []) =
{
  my(h = e \ 2, first, step);
  if(e == 1,
    step = ellisogeny(E, K);
    return([ellinit(step[1]), [ellisogenyapply(step[2], P) | P <- points]]));
  first = walk(E, ellmul(E, K, l^(e - h)), l, h, concat([K], points));
  walk(first[1], first[2][1], l, e - h, first[2][2..#points + 1]);
}

\\ An x-coordinate as a number that no isomorphism changes, unless j is 0 or
\\ 1728. An isomorphism scales x + b2/12, c4 and c6 by u^2, u^4 and u^6.
weberOf(E, x) = (x + E.b2 / 12) * E.c4 * E.c6 / E.disc;

\\ The six Montgomery coefficients of a curve whose 4-torsion is rational. With
\\ a root r of the cubic as origin it is x^3 + b x^2 + c x, and A is b/sqrt(c).
models(E) =
{
  my(f = 'x^3 + E.a2 * 'x^2 + E.a4 * 'x + E.a6, all = []);
  foreach(polrootsmod(f), r,
    my(g = subst(f, 'x, 'x + r), A = polcoef(g, 2) / sqrt(polcoef(g, 1)));
    all = concat(all, [A, -A]));
  all;
}

\\ The greatest of them, by the imaginary part and then by the real one.
greatestModel(E) = vecsort(models(E), A -> Vecrev(parts(A)))[6];

\\ A random point of order exactly n, for a prime power n that divides p + 1.
pointOfOrder(E, n) =
{
  my(P = [0]);
  while(ellorder(E, P, n) != n, P = ellmul(E, random(E), (p + 1) / n));
  P;
}

\\ A random basis of the 2^n-torsion, in which Q lies above (0, 0).
basisOfOrder(E, n) =
{
  my(above = (P) -> ellmul(E, P, 2^(n - 1))[1] == 0, P, Q);
  until(!above(P), P = pointOfOrder(E, 2^n));
  until(above(Q), Q = pointOfOrder(E, 2^n));
  [P, Q];
}

\\ A supersingular curve some steps away from A = 6, in its greatest model.
randomCurve(steps = 8) =
{
  my(E = curve(6));
  curve(greatestModel(walk(E, pointOfOrder(E, 2^steps), 2, steps)[1]));
}
