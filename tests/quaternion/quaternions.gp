\\ Quaternions for the tests' oracle, as columns of their coordinates on 1, i, j
\\ and k. A lattice is a matrix of generators. Nothing here uses Gaussian
\\ integers, as the library does. The caller sets p first.

qmul(a, b) =
{
  [a[1] * b[1] - a[2] * b[2] - p * (a[3] * b[3] + a[4] * b[4]),
   a[1] * b[2] + a[2] * b[1] + p * (a[3] * b[4] - a[4] * b[3]),
   a[1] * b[3] + a[3] * b[1] - a[2] * b[4] + a[4] * b[2],
   a[1] * b[4] + a[4] * b[1] + a[2] * b[3] - a[3] * b[2]]~;
}
qconj(a) = [a[1], -a[2], -a[3], -a[4]]~;
nrd(a) = qmul(a, qconj(a))[1];

O0 = [1, 0, 0, 1/2; 0, 1, 1/2, 0; 0, 0, 1/2, 0; 0, 0, 0, 1/2];

hnf(L) = my(d = denominator(L)); mathnf(d * L) / d;
product(L, M) = hnf(Mat(concat([[qmul(a, b) | b <- Vec(M)] | a <- Vec(L)])));
conjugate(L) = Mat([qconj(a) | a <- Vec(L)]);
contains(L, a) = denominator(matsolve(hnf(L), a)) == 1;

\\ The left ideal of O0 that N and (x + yi + j)/2 generate.
inert(N, x, y) = product(O0, Mat([[N, 0, 0, 0]~, [x, y, 1, 0]~ / 2]));
\\ The lattice of v, iv, w and iw.
span(v, w) = product([1, 0; 0, 1; 0, 0; 0, 0], Mat([v, w]));
gram(L) = L~ * matdiagonal([1, 1, p, p]) * L;

\\ The successive minima of a Gram matrix, by a search around an LLL basis.
minima(G) =
{
  my(U = qflllgram(G / content(G)), H = U~ * G * U, all = List(), taken = [;],
     found = []);
  forvec(c = vector(4, k, [-2, 2]), listput(all, [c * H * c~, c~]));
  foreach(vecsort(Vec(all), 1), pair,
    my(more = if(#found, concat(taken, pair[2]), Mat(pair[2])));
    if(matrank(more) > #found, taken = more; found = concat(found, pair[1])));
  found;
}

\\ Shows a random inert ideal whose norm is a prime of this many bits.
showRandomIdeal(bits) =
{
  my(N = randomprime([2^(bits - 1), 2^bits - 1]), x, y);
  until(issquare(Mod(-x^2 - p, N), &y), x = 2 * random(N));
  y = lift(y);
  showInteger(N); showInteger(x); showInteger(if(y % 2, y, y + N));
}

\\ Shows the number of each claim that is false.
claims(list) = for(k = 1, #list, if(!list[k], showInteger(k)));
